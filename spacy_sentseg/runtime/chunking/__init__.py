"""The steps of chunking: divide a text into pieces, rank the cuts between them, and pack them."""

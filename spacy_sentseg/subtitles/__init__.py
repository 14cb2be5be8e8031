"""Cut subtitles and transcripts again, into cues that follow sentences."""

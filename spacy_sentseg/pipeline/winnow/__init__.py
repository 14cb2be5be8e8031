"""`thai_sentseg_winnow`: the Winnow segmenter of Charoenpornsawat and Sornlertlamvanich 2001."""

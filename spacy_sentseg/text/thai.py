"""Patterns of Thai words that the layout and the rules share.

Thai has no spaces between words, so each pattern names the longer words that it must not match.
"""

import re

POLITE = "ค(?:รับ|่ะ|ะ(?<!แคะ)(?<!โยคะ|ราคะ|จาคะ|โภคะ|รรคะ|ัคคะ))"
"""A polite particle, at the end of a word."""
POLITE_END = re.compile(rf"{POLITE}\Z")
COMPLEMENT = r"ว่า(?![งยนว](?![ะ-ฺ็-๎])|แต่|ที่|แล้ว|กัน|ไง|ไป|จะ|ด้วย|จ้าง|ความ|การ|กล่าว)"
"""The word that opens what was asked or said."""
SECTION_WORDS = ("มาตรา", "ข้อ")
SECTION_NUMBER = r"(?:ที่)? *(?P<number>\d{1,4})(?:[/.]\d+)*+\.?(?: (?:ทวิ|ตรี|จัตวา)(?![ก-๎]))?"
"""After one of those words, this completes the label of a legal section."""
REFERS = r" *(?:วรรค|แห่ง|และ|หรือ|ถึง|ของ|ข้างต้น|ดังกล่าว|มาตรา|ข้อ \d|\(\d+\) *(?:\(|และ|หรือ|แห่ง)|,)"
"""What follows a section's label only in a reference to it."""

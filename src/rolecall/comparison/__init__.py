"""`rolecall compare`: did the character get worse, or did the score only wobble?"""

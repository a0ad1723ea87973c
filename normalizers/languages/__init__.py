"""Holds a TOML file for each language, named by its code, and for some a module with what data cannot express.

A language without a file has CLDR's defaults. A language's module may define any of these:

RULE_SETS                  functions that spell whole numbers, under the names by which its file uses them
finish_numbers(numbers)    returns the file's `Numbers` with changes, such as rules for text with digits
finish(language)           returns the `Language` with any other changes, such as rules for words

A file that is not named by a code holds a part of one language, or what several share.
"""

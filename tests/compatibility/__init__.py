"""What a user of the first release (a016dd7) has must go on working.

These tests touch only the public surface, so no change of layout is a reason to edit them.
"""

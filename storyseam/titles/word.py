"""A word of a phrase that is being made into a title."""

from dataclasses import dataclass

from storyseam.titles.roles import Role


@dataclass(slots=True)
class Word:
    text: str
    role: int = Role.LINK
    row: int = 0
    is_noun: bool = False
    is_participle: bool = False
    is_finite: bool = False
    is_gerund: bool = False

"""The part that a word may play in a title."""

from functools import cache

from storyseam.text.languages import is_english, stop_words
from storyseam.titles.function_words import NEGATIONS, function_words


class Role:
    """Plain numbers, as are the titler's other codes: NumPy is slow to compare with an enum."""

    CONTENT = 0
    #: May stand in a title, but is neither its subject nor a keyword.
    VAGUE = 1
    #: Joins other words, so a title neither begins nor ends with it.
    LINK = 2
    #: A clause keeps it, since "some schools close" is not "schools close".
    QUANTIFIER = 3
    ARTICLE = 4
    AUXILIARY = 5
    #: Opens a question.
    ASKING = 6
    #: Stands for anyone, as in "How do you test a model?", and fits no other kind of title.
    YOU = 7
    #: A title leaves it out, and means the same.
    SILENT = 8
    #: About the talk, or clear only in its context. No title has it.
    CHATTER = 9
    #: Not read at all.
    FILLER = 10


_ENGLISH = {
    Role.VAGUE: """people person folks way ways time times part parts point points case cases
        example examples idea ideas topic topics fact reason place side end day days week weeks
        month months year years minute minutes hour hours moment number type types area sense
        course name item items experience one two three four five six seven eight nine ten first
        second third new big bigger biggest large small good best better bad high long main
        important different specific certain whole entire full real general right left sure able
        possible likely get gets got getting go goes went gone make makes made making take takes
        took taken taking give gives gave given giving put puts putting come comes came coming use
        uses used using see sees saw seen seeing look looks looked looking find finds found
        finding keep keeps kept keeping need needs needed try tries tried trying start starts
        started starting work works worked working call calls called happen happens happened
        happening seem seems seemed become becomes became becoming doing done feel feels felt
        show shows back away around together ahead percent cent comment comments details concept
        post story news""",
    Role.LINK: """of to than in on at by for from with without into onto over under across against
        about between among amid during through throughout near outside inside within along
        towards toward despite including following via per behind beyond above below upon up out
        off down and or nor & versus vs as after before since until because while if whether that
        its their his her any each other such much both own not never be been being having same too
        least either neither say says said regarding""",
    Role.QUANTIFIER: "some every another many more most several few all less no almost nearly only",
    Role.ARTICLE: "a an the",
    Role.AUXILIARY: """is are was were has have had will would can could may might must shall
        should do does did isn't aren't wasn't weren't hasn't haven't hadn't won't wouldn't can't
        cannot couldn't shouldn't don't doesn't didn't""",
    Role.ASKING: "how why what when where who which what's who's how's",
    Role.YOU: "you your we our",
    Role.SILENT: """really actually basically literally just also very quite now already still even
        currently essentially obviously definitely certainly totally absolutely exactly simply
        honestly pretty recently specifically typically usually generally today tonight
        yesterday mr. mrs. ms.""",
    Role.CHATTER: """i me my mine us ours yours he she it they him them this these those there here
        i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's she's it's
        they're they've they'll they'd he'll she'll it'll he'd she'd that's there's here's let's
        let am myself yourself yourselves ourselves itself himself herself themselves ones others
        something anything everything nothing someone anyone everyone somebody anybody everybody
        whatever whoever wherever whenever somewhere somehow else whose whom but although though
        however meanwhile so then again yet anyway unless rather maybe perhaps probably yeah yep
        yes nope okay ok alright well oh wow hey hi hello goodbye bye welcome thanks thank please
        sorry gonna wanna gotta kinda sorta going like kind kinds sort sorts thing things stuff
        lot lots bit bunch couple little guy guys dude cool awesome amazing interesting great nice
        know think thought guess mean wonder wondering curious want wanted tell telling talk
        talking talked ask asking asked mention mentioned saying according question
        questions answer explains correspondent correspondents reporter reporting joins joining
        episode segment slide slides listeners viewers today's tonight's
        tomorrow morning afternoon evening last next earlier later ago monday tuesday wednesday
        thursday friday saturday sunday mr mrs ms a.m. p.m. o'clock
        etc cetera blah inaudible unintelligible
        crosstalk laughter laughs fuck fucking fucked shit""",
    Role.FILLER: "um umm uh uhh uhm er erm ah eh mm mmm hm hmm mhm mm-hmm uh-huh huh",
}
#: In capitals among ordinary words, or after "the", these are names.
ALSO_ACRONYMS = frozenset({"us", "it", "who"})
#: Filler, where speech pauses around them.
FILLER_PAIRS = (("you", "know"), ("i", "mean"), ("i", "guess"))
#: After one of these verbs, a pronoun is the speaker's own: "Navy says it's sunk three boats".
REPORTING_VERBS = ("says", "say", "said", "admits", "denies", "insists")
OWN_PRONOUNS = ("it", "he", "she", "they", "it's", "he's", "she's", "they've", "they're")
#: Between "before we" and a subject that the speaker puts off.
ONWARD_VERBS = ("go", "get", "dive", "dig", "jump", "move", "turn", "come")
#: A speaker names a new subject soon after one of these.
CUES = (
    "about",
    "speaking",
    "mentioned",
    "called",
    "next",
    "discuss",
    "topic",
    "is",
    "on",
    "what's",
)


@cache
def roles(language: str | None) -> dict[str, int]:
    """By lower-case word. Any other word is content."""
    if is_english(language):
        return {word: role for role, words in _ENGLISH.items() for word in words.split()}
    listed = function_words(language)
    links = stop_words(language or "") | NEGATIONS | {word for words in listed for word in words}
    return dict.fromkeys(links, Role.LINK) | dict.fromkeys(listed.articles, Role.ARTICLE)

"""The simulator's phrases, which suit any service.

`{}` is the value or the clause being wrapped, `{name}` the slot's name, and `{old}` an unwanted value.
A phrase listed twice is twice as likely.
"""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split("|"))


# Joining clauses.
TIDY_JOINTS = (", ", ", ", ", ", ", ", " and ", ", and ", ". ", ". ", ". Also, ", " - ", "; ")
LOOSE_JOINTS = (" ", " ", " ", ", ", ", ", " and ", " and ", ". ", " also ", " oh and ", "... ")
PREPOSITIONS = frozenset(
    _phrases("""
    for | at | on | in | with | from | to | by | under | about | near | around | as
""")
)
# A phrase made only of these says nothing about which slot it is for.
EMPTY_WORDS = frozenset(
    _phrases("""
    {} | it | it's | is | make | them | please | the | a | an | my | i | i'm | i'd | need | want | like | use
    | about | around | say | just | that's | ideally | roughly | one | ones
""")
)

# The user gives a value.
ANSWER = _phrases("""
    {} please | {} please | {}, please | {} thanks | it's {} | it's {} | it is {} | that'd be {}
    | that would be {} | {} I think | I think {} | probably {} | um, {} | uh {} | hmm, {} | oh, {} | well, {}
    | let's say {} | say {} | let's go with {} | go with {} | put {} | put down {} | just put {} | make it {}
    | {} I guess | {}, I believe | {} if that's okay | {} if possible | should be {} | I'd say {}
    | {} for sure | let me check... {} | one sec... okay it's {} | just checked, {} | sorry, {} | right, {}
    | okay so {} | {}! | I was thinking {} | we said {} | {} would be great | {} works | {} is what I have
    | definitely {} | has to be {} | {}, same as always | good question, {} | {} this time | I'll go for {}
    | maybe {} | had to look it up, but it's {} | I've got {} written down here | you can put {} | {} then
    | ah, {}
""")
NAMED_VALUE = _phrases("""
    my {name} is {} | the {name} is {} | the {name} is {} | {name} is {} | {name} {} | {name} {} | {name}: {}
    | {name} = {} | {name} - {} | {} for the {name} | {} as the {name} | {} is the {name} | for {name} put {}
    | for the {name}, {} | the {name} should be {} | {name} will be {} | our {name} is {}
    | set the {name} to {} | with {name} {} | with {} as the {name} | the {name} would be {} | {name}'s {}
    | as for the {name}, it's {} | {name} wise, {} | use {} for the {name} | I think the {name} is {}
    | put the {name} down as {} | the {name} needs to be {}
""")
NAMED_BOOLEAN = {
    "True": _phrases("{name}: yes | yes to {name} | {name} is a yes | put yes for {name} | tick {name}"),
    "False": _phrases("{name}: no | no to {name} | {name} is a no | put no for {name} | untick {name}"),
}
BOOLEAN_ANSWER = {
    "True": _phrases("""
        yes | yes | yes | yeah | yep | yup | y | yes please | sure | absolutely | definitely | of course
        | oh yes | that's a yes | I think so | I'd say yes | yes indeed | uh huh | for sure | ya | certainly
        | um, yeah | yeah actually | very much so | correct | yes, definitely | 100%
    """),
    "False": _phrases("""
        no | no | no | nope | nah | n | no thanks | not really | definitely not | I don't think so
        | that's a no | oh no | afraid not | not at all | no way | absolutely not | not this time | um, no
        | negative | I'd say no | no actually | certainly not | probably not | god no | not as such
    """),
}
SIDESTEP = _phrases("""
    not sure yet, but {} | I'll come back to that. {} | before I forget, {} | first though, {}
    | hang on, something else first: {} | I'd have to check. Meanwhile, {} | don't know yet. {}
    | skip that for a sec, {} | I'll tell you in a minute, but {} | can't say yet, but {}
""")
PADDING = _phrases("""
    so, {} | let me think, {} | sorry for the slow reply, {} | {}, if that makes sense | {}, hope that helps
    | I had a think and {} | sorry, I'm on my phone. {} | {}, sorry to be a pain | {} lol | {} :)
    | basically {} | bear with me, I'm new to this. {} | {}, long story | anyway, {}
    | I talked it over at home and {} | {}, if it's not too much trouble | {}, cheers | um so {}
    | it's been one of those days. Anyway, {} | {}, at least that's the plan
""")

# The user takes a value over from another service.
SAME_DAY = _phrases("""
    on the same day | same day | for the same date | that day as well | on that date too | for that very day
    | keep the date the same | on the day I just gave you | both on one day | same date as the other thing
""")
SAME_TIME = _phrases("""
    at the same time | same time | at that time too | for the same hour | keep the time as it was
    | at the time I just gave you | same time as the other thing
""")
SAME_ADDRESS = _phrases("""
    at the same address | same place | there as well | to that address too | use the address you already have
    | at the place I just mentioned | the address is the same
""")
SAME_PERSON = _phrases("""
    in the same name | same name | for the same person | under that name again | use the name I just gave you
    | the name's the same
""")
# These stand in a sentence where the value itself stood.
THAT_DAY = _phrases("the same day | that day | that same day | the same date | that date | same day")
THAT_TIME = _phrases("the same time | that time | that same time | the same hour | same time")
THAT_ADDRESS = _phrases("the same address | that address | the same place | that same address | same address")
THAT_PERSON = _phrases("the same person | the same name | that same person | the name I gave you")
SAME_AGAIN = _phrases("""
    same as before | the same | same again | as above | the one I already gave you | same as for the other thing
    | no change there | ditto | like last time, see above
""")

# The user has no preference.
INDIFFERENT = _phrases("""
    I don't mind | don't care | I don't care | doesn't matter | it doesn't matter to me | no preference
    | I have no preference | whatever | up to you | you choose | not fussed | not bothered | I'm easy
    | either is fine | either way | makes no difference | all the same to me | I'm flexible
    | whatever's easiest | I'm not picky | no strong feelings | honestly don't mind | idc | your call
""")
ANY_VALUE = _phrases("""
    any | any is fine | anything | anything will do | any of them | whichever | surprise me
    | anything works for me | whatever you have | nothing in particular | I'm open to anything
""")
NAMED_DONTCARE = _phrases("""
    any {name} is fine | any {name} | any {name} will do | the {name} doesn't matter
    | I don't care about the {name} | no preference on {name} | I don't mind about the {name}
    | whatever {name} | not fussed about {name} | I'm flexible on the {name} | {name} is up to you
    | {name} can be anything | {name} isn't important | you can pick the {name}
    | not bothered about the {name} | {name} doesn't matter | the {name} makes no difference to me
    | I'm easy on {name}
""")

# The user revises.
SECOND_THOUGHTS = _phrases("""
    actually, {} | actually {} | wait, {} | sorry, {} | on second thought, {} | oops, {} | change of plan, {}
    | I got that wrong, {} | correction: {} | hang on, I made a mistake. {} | no wait, {}
    | I've changed my mind, {} | {}, actually | my bad, {} | one change: {} | come to think of it, {}
""")
CONTRAST = _phrases("""
    {} not {old} | {}, not {old} | sorry, {} not {old} | not {old}, {} | it's {}, not {old} | not {old} but {}
    | I meant {}, not {old} | {} instead of {old} | make it {} rather than {old} | change {old} to {}
    | swap {old} for {} | I said {old} but it's {} | I said {old}, I meant {}
    | {old} was wrong, it should be {} | instead of {old} can we do {} | scratch {old}, make it {}
    | forget {old}, let's go with {} | did I say {old}? I meant {} | it isn't {old}, it's {}
    | replace {old} with {} | {old} won't work after all, so {}
""")
NAMED_CHANGE = _phrases("""
    change the {name} to {} | can you change the {name} to {} | make the {name} {} | actually the {name} is {}
    | update my {name} to {} | switch the {name} to {} | the {name} should be {} | wrong {name}, it's {}
    | I gave you the wrong {name}, it should be {} | new {name}: {} | {name} is now {}
    | change the {name} from {old} to {} | the {name} is {}, not {old} | sorry, {name} should say {}
    | could we make the {name} {} instead | the {name} isn't {old}, it's {}
""")
BARE_CHANGE = _phrases("""
    actually make it {} | make that {} | sorry, I meant {} | {} instead | wait, {} is better
    | can we do {} instead | let's switch to {} | change it to {} | scratch that, {} | actually, {} after all
""")
AFTERTHOUGHT = _phrases("oh and {} | also, {} | and {} | by the way, {} | one more thing, {}")
RESTATEMENT = _phrases("""
    like I said, {} | just to repeat, {} | again, {} | remember, {} | to be clear, {} | as I mentioned, {}
    | {}, as I said | don't forget, {} | just so you have it, {}
""")
UNDECIDED = _phrases("""
    leave the {name} blank for now | ignore what I said about the {name}
    | I take back what I said about the {name} | clear my answer on {name}, I need to check
    | I'm not sure about the {name} any more, leave it empty | unset the {name}
""")
NAMED_RETRACTION = _phrases("""
    forget the {name} | remove the {name} | take the {name} off | drop the {name} | scratch the {name}
    | delete the {name} I gave you | clear the {name} please | actually, remove my {name}
    | cancel the {name}, I'll tell you later | the {name} was wrong, take it out
    | never mind the {name} I gave
""")
RETRACTION = _phrases("""
    forget {old} | scratch {old} | forget I said {old} | take {old} off | remove {old}
    | actually not {old}, I'll have to check | {old} is wrong, take that out | drop {old} for now
    | I shouldn't have said {old}, delete that | {old} is off, I don't have a replacement yet
""")
EXCLUSION = _phrases("""
    not {old} | well, not {old} | definitely not {old} | not {old}, that's for sure
    | I only know it isn't {old} | not sure, but not {old} | it can't be {old} | don't put {old}
    | {old} is out | I don't want {old} | {old} won't work | it used to be {old} but not any more
    | please not {old} | I was going to say {old} but that's wrong | I've ruled out {old} | never {old} again
""")
PREFERENCE = _phrases("""
    {}, not {old} | {} not {old} | not {old}, {} | {} rather than {old} | not {old} but {}
    | I don't want {old}, so {} | last time it was {old} but now it's {} | {}, definitely not {old}
    | I thought about {old} but let's say {} | {old}... no wait, {} | {old}, sorry I mean {}
    | {old} won't work so {} | {} please, and not {old}
""")

# The user replies to an offer or a summary.
AGREEMENT = _phrases("""
    yes | yes | yes please | yeah | yep | sure | okay | ok | go ahead | go on then | why not | please do
    | yes, do that | alright | yeah okay | sure thing | absolutely | yes, thanks | yup | fine
""")
SELECTION = _phrases("""
    that works | sounds good | perfect | I'll take it | that'll do | great, go with that | that's fine
    | works for me | that one | good idea | let's do that | lovely | suits me | deal | ideal
    | I can live with that | no problem, that's fine | can't argue with that | not bad, I'll take it
""")
ECHO = _phrases("yes, {} | {} is fine | {} works | okay, {} it is | yeah {} sounds good | sure, {} then")
REFUSAL = _phrases("""
    no | no | nope | no thanks | nah | not that | that won't work | I'd rather not | no, not {old}
    | {old} is no good | {old} doesn't work for me | I don't think so | sorry, no | not {old} please
    | hmm, I'm not keen on {old} | afraid not | that's not right | I don't want {old}
""")
ALTERNATIVES = _phrases("""
    anything else? | what else is there? | got anything other than {old}? | other options?
    | can you suggest another? | is there an alternative to {old}? | show me something else | try another
""")
COUNTER_OFFER = _phrases("""
    no, {} | no, {} | nope, {} | no, make it {} | no, it's {} | I'd rather have {} | {} would be better
    | how about {} instead | can we do {} instead | not {old}, {} | {}, not {old} | I'd prefer {}
    | {old} is no good, {} please | actually {} | nah, go with {} | I was hoping for {}
    | no, the {name} should be {} | {} instead please
""")
PICK_FIRST = _phrases("""
    the first | the first one | first one please | the former | I'll take the first | first option
    | let's go with the first one | the 1st one | the first, not the second
""")
PICK_SECOND = _phrases("""
    the second | the second one | second one please | the latter | I'll take the second | second option
    | the last one | the 2nd one | not the first, the other one
""")
PICK_BY_NAME = _phrases("""
    {} | {} | {} please | I'll take {} | {} sounds better | go with {} | {} then | {} I think
""")
NEITHER = _phrases("""
    neither | neither of those | neither, what else is there? | none of those work | any others?
""")
CONFIRMATION = _phrases("""
    yes | yes | yep | correct | that's right | yes, that's it | all correct | exactly | right | looks good
    | spot on | perfect | you got it | confirmed | yeah all good | yes, go ahead | no changes
""")
OBJECTION = _phrases("""
    no, {} | no. {} | not quite, {} | almost. {} | nope, {} | close, but {} | nearly, {} | {} | {}
""")

# The user asks.
NAMED_REQUEST = _phrases("""
    what's the {name} | what is the {name} | can you tell me the {name} | {name}? | do you know the {name}
    | I'd like to know the {name} | what about the {name} | tell me the {name} | could I get the {name}
    | any idea of the {name}
""")
QUESTION_FRAME = _phrases("""
    {} | {} | {} | {} | {} | by the way, {} | quick question, {} | oh, {} | just wondering, {}
""")
RECALL = _phrases("""
    what {name} did I give you? | what do you have for the {name}? | remind me of the {name}
    | which {name} is on there? | can you read me the {name} again? | what did we say for {name}?
""")

# The user says nothing of use. None of these may read as a yes or a no.
STALLING = _phrases("""
    hang on | one sec | let me check | give me a minute | hmm | let me think | I'm not sure yet
    | I don't know yet | good question | I'll have to ask | why do you need that? | what do you mean? | brb
    | sorry, what? | can I tell you later? | hold on, looking for it | I can't remember | come again? | umm
    | I'll get back to you on that | bear with me | still deciding | can you repeat that? | just a moment
""")
SMALL_TALK = _phrases("""
    are you a real person? | is this a bot? | how's your day going? | it's pouring here
    | sorry, the dog is barking | my wifi keeps dropping | I hate filling in forms | you're very patient
    | sorry, someone's at the door | I really need a coffee | this is quicker than phoning | what a week
    | my battery is about to die | excuse the typos | the cat just walked over my keyboard | haha
    | I'm on the bus at the moment | do you ever get a day off? | sorry, the kids are yelling | I'm so tired
    | I've never used this before | your website is confusing | lovely weather for once | are you still there?
""")
DISTRACTION = _phrases("""
    give me {number} seconds, the kettle's on | sorry, {person} just rang me
    | my friend {person} told me about this chat | I've had {number} spam calls today | it feels like a {day}
    | my phone is on {number} percent | did you see the match on {day}? | {person} says hi
    | I've had a cold since {day} | sorry, {person} is talking to me | I have {number} tabs open
    | my nephew just turned {number}, time flies | it's {number} degrees outside | is your name {person}?
    | that's my {number} unread emails pinging | I've been sneezing since last {day}
    | oops, that buzz was {person} texting me | I lost my glasses {number} times this week
""")

# The user opens, moves on and closes.
LONE_GREETING = _phrases("""
    hi | hello | hey | hi there | good morning | good evening | hello? | anyone there? | hiya
    | hey, can you help me? | hi, I have a question | hello, how are you? | yo | morning!
""")
GREETING = _phrases("""
    hi, {} | hi {} | hello, {} | hey {} | hi there. {} | good morning, {} | hello! {} | hiya, {}
    | hey there, {} | quick one: {} | hi, hope you can help. {} | okay so {} | afternoon, {}
    | sorry to bother you, {}
""")
WISH = _phrases("""
    I want to {} | I'd like to {} | I need to {} | can you help me {} | {} | I'm trying to {} | could I {}
    | looking to {} | need to {} | I was hoping to {} | is it possible to {} | help me {}
""")
CHANGE_OF_PLAN = _phrases("""
    actually, {} | change of plan, {} | different thing now, {} | now {} | wait, {} | on second thought, {}
    | you know what, {} | next, {} | {}
""")
SUSPENSION = _phrases("""
    hold that thought, {} | before that, {} | let's come back to this. {} | park that, {}
    | wait, something else first: {} | pause that for a second. {} | while I remember, {} | oh hang on, {}
""")
NEXT_TOPIC = _phrases("""
    also, {} | also {} | one more thing, {} | and {} | now {} | next, {} | separately, {} | while I'm here, {}
    | oh and {} | something else: {} | unrelated, but {}
""")
RESUMPTION = _phrases("""
    back to the {topic}, {} | about the {topic} again: {} | going back to the first thing, {}
    | for the {topic}, {} | now back to what we were doing before. {} | on the earlier request, {}
""")
NOT_NOW = _phrases("""
    no | no thanks | not now | not right now | maybe later | not today | nah, I'll leave it | no need
""")
NOTHING_ELSE = _phrases("""
    no, that's all, thanks | no thanks | nope, all good, thank you | that's everything, thanks
    | nothing else, cheers | no, thanks for your help | I'm all set, thanks | that's it, thank you
""")
THANKS = _phrases("""
    thanks | thank you | great, thanks | cheers | thanks a lot | perfect, thank you | ta | much appreciated
    | brilliant, thanks | thanks for your help | okay thanks | thanks so much
""")
GOODBYE = _phrases("bye | goodbye | see you | bye for now | have a good day | that's all, bye | take care")

# The system.
WELCOME = _phrases("""
    Hello! | Hi! | Hi there. | Welcome. | Good morning. | Thanks for getting in touch. | Welcome to {}.
    | Hello, this is the {} assistant. | Hi, you've reached {}.
""")
HOW_CAN_I_HELP = _phrases("""
    How can I help? | What can I do for you? | What do you need today? | How may I help you?
    | Tell me what you need. | What brings you here? | What are you looking for?
""")
ACKNOWLEDGEMENT = _phrases("""
    Okay. | OK. | Got it. | Thanks. | Sure. | Right. | Noted. | Alright. | I see. | Understood.
""")
ASK_NAME = _phrases("""
    What is the {name}? | What's the {name}? | Could you give me the {name}? | And the {name}?
    | Please provide the {name}. | What should I put for the {name}? | I just need the {name}. | {name}?
    | May I have the {name}? | Please tell me the {name}. | What {name} should I use? | Next, the {name}?
""")
ASK_CLAUSE = _phrases("Can you tell me {}? | Please tell me {}. | I need to know {}. | May I ask {}?")
ASK_BOOLEAN = _phrases('{}: yes or no? | Does this apply: {}? | Yes or no: {}? | Should I tick "{}"?')
ASK_OPTIONS = _phrases("Which {name}: {}? | For the {name}, is it {}? | The {name} can be {}. Which one?")
ASK_TWO = _phrases("""
    What are the {name} and the {other}? | I need the {name} and {other}. | {name} and {other}?
    | Could you give me the {name} and the {other}? | Please send the {name}, then the {other}.
""")
INVITATION = _phrases("""
    Can you give me some details? | Tell me more. | What else should I know? | Go on.
    | What other details do you have? | I can help with that. What are the details?
    | What else can you tell me?
""")
PROGRESS = _phrases("""
    I have what I need. | Let me put that through. | One moment while I check. | I'm on it.
    | I've noted that down. | That's all in the system. | I'm setting that up now. | Nearly there.
""")
OFFER = _phrases("""
    How about {}? | Would {} work? | I can offer {}. Is that okay? | Shall I put {}? | Is {} alright?
    | I'd suggest {}. Does that suit you? | Most people go for {}. Shall we? | Would you be happy with {}?
    | Last time it was {}. Same again? | What about {}? | {} is an option. Want that? | Should I go with {}?
    | The closest match is {}. Will that do? | Do you mean {}? | I could put you down for {}, if you like.
""")
NAMED_OFFER = _phrases("""
    For the {name}, how about {}? | Shall I set the {name} to {}? | Is the {name} {}?
    | I have {} on file as the {name}. Should I use it? | Would {} do for the {name}?
    | I'd recommend {} for the {name}. Okay? | The usual {name} is {}. Go with that?
    | I can put {} as the {name}, if that works. | Is {} okay as the {name}?
""")
OFFER_TWO = _phrases("""
    For the {name} I have {} or {other}. Which would you like? | Is the {name} {} or {other}?
    | The {name} could be {} or {other}. Which is it? | Two options for the {name}: {} or {other}.
    | Would you prefer {} or {other} for the {name}? | I can do {}, or else {other}. Which {name} suits you?
""")
SUMMARY_ITEM = _phrases("{name} {} | {name}: {} | the {name} is {} | {} for the {name} | {} as the {name}")
READ_BACK = _phrases("""
    To confirm: {}. Is that right? | So that's {}. Correct? | Here's what I have: {}. All good?
    | Let me read that back: {}. Okay? | Please confirm: {}. | Just checking, {}?
    | I've got {}. Did I get that right?
""")
REPORT = _phrases("""
    The {name} is {} | It's {} | That would be {} | I have {} for the {name} | The system shows {}
""")
OFFER_INTENT = _phrases("""
    Would you like to {}? | Do you want to {}? | Shall I help you {}? | Are you looking to {}?
""")
DONE = _phrases("""
    All done. | That's sorted. | You're all set. | That has gone through. | Done! | I've taken care of that.
    | Your request is in. | That's all recorded.
""")
ANYTHING_ELSE = _phrases("""
    Anything else? | Can I help with anything else? | Is there anything more? | Need anything else?
""")

from samples import OFFER_ACCEPTED, SCHEMA

import dast


def test_an_idle_conversation_loses_its_cache_and_still_gives_the_same_states(checkpoint):
    first, rest = OFFER_ACCEPTED.turns[:3], OFFER_ACCEPTED.turns[3:]
    states = []
    for megabytes, is_kept in [(1000, True), (0, False)]:
        engine = dast.load(checkpoint(), cache_megabytes=megabytes).engine
        idle, busy = engine.start(SCHEMA), engine.start(SCHEMA)
        idle.advance(first)
        busy.advance(first)
        assert (idle.cache is not None, busy.cache is not None) == (is_kept, True)
        states.append([state.to_dict() for state in idle.advance(rest)])
    assert states[0] == states[1] != []

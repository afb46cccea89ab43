from collections import Counter

from ttycade import Generator


def test_it_is_splitmix64():
    # The reference implementation's first outputs for this seed.
    generator = Generator(1234567)
    assert [generator.below(1 << 64) for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_a_stream_starts_from_the_fnv_1a_hash_of_its_name():
    assert Generator(0, "a").state == 0xAF63DC4C8601EC8C
    assert Generator(5, "foobar").state == 0x85944171F73967E8 ^ 5


def test_putting_the_state_back_undoes_draws():
    generator = Generator(9, "tiles")
    state, first = generator.state, generator.shuffled(range(20))
    generator.state = state
    assert generator.shuffled(range(20)) == first != sorted(first)


def test_every_order_of_a_shuffle_is_as_likely():
    generator = Generator(1)
    counts = Counter("".join(generator.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6 and all(900 < count < 1100 for count in counts.values())

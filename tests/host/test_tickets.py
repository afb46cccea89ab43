"""A guest on plain ssh comes back to their seat."""

from tests.support.hosting import choose


def test_a_guest_resumes_with_the_command_that_the_room_showed(start_host):
    host = start_host()
    with host.terminal("guest", "room den") as guest:
        name = guest.expect(r"1 +(Guest \d+)")[1]
        guest.send("m")
        choose(guest, "If your link drops")
        command = guest.expect(r"resume seat-\w{24}")[0]
        guest.kill()
    with host.terminal("alice", "room den") as alice:
        alice.expect(f"{name} .* away")
        with host.terminal("guest", command) as guest:
            guest.expect("Press Enter when you are ready")
            alice.expect(f"1 +{name} .* not ready")
    assert "logout" in host.log and command.split()[1] not in host.log

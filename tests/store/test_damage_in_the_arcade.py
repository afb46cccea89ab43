from tests.support.in_memory import open_arcade


async def test_scores_come_back_after_damage_that_is_met_in_a_menu(folder, home, autojump_clock):
    folder.play("bob")
    folder.damage("scores_by_player")
    async with open_arcade(home) as arcade:
        visitor = await arcade.enter()
        await visitor.press("down")
        await visitor.choose("Leaderboards")
        await visitor.expect("bob")
        await visitor.press("escape")
        await visitor.expect("set aside")

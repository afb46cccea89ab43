"""How late the ticker is, and whether it drifts, over ten real minutes of Snake."""

import time
from statistics import mean, quantiles

import trio

from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.match.match import Match
from ttycade.match.messages import Start
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.workers import Workers

STEP_MS = 110


def measure(seconds=600):
    lateness = []

    async def main():
        spec = catalog.find("snake")
        options = {"wrap": "on", "food": "0,0"}  # so that it goes round for ever
        match = Match(Recorder.start(Header.new(spec, resolve(spec, 1, 1, options)), spec, len))
        ticker = Ticker(match, Workers())
        ticker.send(Start())
        # Against another clock than trio's, and by counting steps, so that drift would show.
        zero = time.monotonic() + match.clock.starts_at - trio.current_time()

        def stepped():
            while (len(lateness) + 1) * STEP_MS < match.simulation.due_ms:
                lateness.append((time.monotonic() - zero) * 1e3 - (len(lateness) + 1) * STEP_MS)

        with ticker.following(stepped):
            async with ticker.running():
                await trio.sleep(seconds)

    trio.run(main)
    tenth, percentiles = len(lateness) // 10, quantiles(lateness, n=100)
    return {
        f"lateness of {len(lateness)} ticks": f"p50 {percentiles[49]:.2f} ms, p99 {percentiles[98]:.2f} ms",
        "drift, last tenth less first": f"{mean(lateness[-tenth:]) - mean(lateness[:tenth]):+.2f} ms",
    }

"""The limits that keep one client from slowing the others, or from shutting them out.

Those that an owner can set are declared in `config.settings`. Three apply to work that a local
arcade does too, so they are beside it: `runtime.turns` for frames, `runtime.workers` for bots and
verifying, and `arcade.playing.replay_memory` for long replays.
"""

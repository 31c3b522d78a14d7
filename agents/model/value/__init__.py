"""The two networks that value a position from both hands: PPO's critic and the value network."""

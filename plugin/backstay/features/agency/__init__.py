"""The agency on the user's machine: profiles, the owner's policy, autonomy rules and plans."""

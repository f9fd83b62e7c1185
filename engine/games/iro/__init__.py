"""Iro, by Khanat Sadomwattana: a race on coloured squares."""

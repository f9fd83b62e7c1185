"""Sitrang, a square-board form of Cyvasse: a battle on terrain that the players lay."""

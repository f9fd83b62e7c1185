"""LinkIt!, by Tyler Mills: tiles that point, on a table with no edge."""

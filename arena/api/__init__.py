"""What `tilefish.arena` offers to programs."""

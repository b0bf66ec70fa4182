"""HATETRIS teaches itself: beams find and label wells, and the net learns the labels."""

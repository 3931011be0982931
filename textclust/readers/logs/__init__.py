"""Log files of any size, as streams of text columns. `textclust.events` computes with them."""

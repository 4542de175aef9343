from storyseam.cli import main

main(prog_name="storyseam")

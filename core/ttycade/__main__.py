from ttycade.cli import main

main()

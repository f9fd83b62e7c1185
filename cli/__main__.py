from tilefish.cli.main import main

main()

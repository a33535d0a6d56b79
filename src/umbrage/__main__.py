from umbrage.cli import main

main()

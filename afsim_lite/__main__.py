from afsim_lite.cli.main import main

main()

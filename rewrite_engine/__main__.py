from rewrite_engine.cli.main import main

main()

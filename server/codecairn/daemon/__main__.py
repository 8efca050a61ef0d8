"""The shared server, as a relay starts it."""

if __name__ == "__main__":
    from codecairn.daemon.server import main

    main()

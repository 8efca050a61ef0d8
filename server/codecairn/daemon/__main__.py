"""The shared server, as a relay starts it."""

if __name__ == "__main__":
    from codecairn.index.heap import without_collection

    with without_collection():
        from codecairn.daemon.server import main

    main()

"""The Core War arena: players, warriors, matches and hills, served over REST and MCP.

Imports run one way, down this list:

    serve        starts and stops the process
    transports   REST, OpenAPI and MCP (over HTTP or stdio), all derived from the registry
    operations   the registry of typed operations
    arena        a running server's parts; bootstrap fills a new one
    gate         what a caller may see of a warrior; builds the views that could hold a secret
    runner       plays matches off the event loop and wakes those who wait
    store        tables, transactions and the rules of hills
"""

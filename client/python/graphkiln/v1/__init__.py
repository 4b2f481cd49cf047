"""The messages of the gRPC API, which the build generates from the protos."""

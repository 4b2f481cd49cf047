"""What a failed call raises. Input that the client itself refuses is a ValueError or TypeError."""

import grpc


class GraphkilnError(Exception):
    """A call failed. `code` is gRPC's status code."""

    code: grpc.StatusCode = grpc.StatusCode.UNKNOWN


class InvalidArgumentError(GraphkilnError, ValueError):
    """An option or a graph is invalid, or past a limit."""


class NotFoundError(GraphkilnError, LookupError):
    """There is no such model, dataset, version, job or node."""


class AlreadyExistsError(GraphkilnError):
    """The request_id was used for another request."""


class FailedPreconditionError(GraphkilnError):
    """The model is of the wrong kind, or a job needs the dataset."""


class UnavailableError(GraphkilnError, ConnectionError):
    """No server answers, or it is overloaded or stopping."""


class DeadlineExceededError(GraphkilnError, TimeoutError):
    """The call's timeout passed."""


class AccessError(GraphkilnError, PermissionError):
    """The token is missing or wrong, or doesn't allow this call."""


class ResourceExhaustedError(GraphkilnError):
    """The server ran out of memory or disk."""


class CancelledError(GraphkilnError):
    """The job was cancelled."""


_CLASSES: dict[grpc.StatusCode, type[GraphkilnError]] = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidArgumentError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.ALREADY_EXISTS: AlreadyExistsError,
    grpc.StatusCode.FAILED_PRECONDITION: FailedPreconditionError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
    grpc.StatusCode.UNAUTHENTICATED: AccessError,
    grpc.StatusCode.PERMISSION_DENIED: AccessError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: ResourceExhaustedError,
    grpc.StatusCode.CANCELLED: CancelledError,
}


def from_status(code: grpc.StatusCode, details: str, address: str) -> GraphkilnError:
    message = details or f"the server answered {code.name}"
    if code == grpc.StatusCode.UNAVAILABLE and "failed to connect" in details:
        message = (
            f"no server answers at {address}; start graphkiln-server, or check the address and "
            f"the TLS settings ({details})"
        )
    elif code == grpc.StatusCode.UNAVAILABLE:
        message = f"{address} is unavailable: {message}"
    elif code == grpc.StatusCode.UNAUTHENTICATED:
        message += "; check the client's token, or GRAPHKILN_TOKEN"
    elif code == grpc.StatusCode.UNIMPLEMENTED and not details:
        message = f"the server at {address} doesn't have this call; is it older than the client?"
    elif code == grpc.StatusCode.DEADLINE_EXCEEDED:
        message = f"the call to {address} didn't finish within its timeout"
    error = _CLASSES.get(code, GraphkilnError)(message)
    error.code = code
    return error

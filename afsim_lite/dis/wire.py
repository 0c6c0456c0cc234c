"""The UDP socket of a link."""

from __future__ import annotations

import errno
import socket
from contextlib import ExitStack, suppress

from afsim_lite.builder.dis_interface import DisSettings

# Simulations send the states of all their entities in one burst.
RECEIVE_BUFFER = 1 << 22


class LinkError(OSError):
    """A DIS link may not or cannot be opened."""


def open_socket(settings: DisSettings, allow_network: bool) -> socket.socket:
    address = settings.address
    if not address.host.is_loopback and not allow_network:
        raise LinkError(
            f"{settings.origin}: `{address.mode} {address.host}` reaches beyond this machine;"
            " pass --allow-network to permit that"
        )
    try:
        with ExitStack() as stack:
            wire = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            _set_up(wire, settings)
            stack.pop_all()
    except OSError as error:
        problem = f"cannot open UDP port {settings.receive_port}: {error.strerror or error}"
        if error.errno == errno.EADDRINUSE:
            problem = (
                f"UDP port {settings.receive_port} is already in use; two simulations on one"
                " machine each need their own `receive_port`, which is the other's `send_port`"
            )
        raise LinkError(f"{settings.origin}: {problem}") from None
    return wire


def _set_up(wire: socket.socket, settings: DisSettings) -> None:
    mode, host, interface = settings.address
    with suppress(OSError):  # some systems refuse a size that others just trim
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER)
    if mode != "unicast":  # all who share such a port hear everything, so sharing loses nothing
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    if mode == "broadcast":
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    loopback = "127.0.0.1" if mode == "unicast" else str(host)
    wire.bind((loopback if host.is_loopback else "", settings.receive_port))
    if interface is not None:
        wire.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface.packed)
        wire.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, host.packed + interface.packed)
    wire.setblocking(False)

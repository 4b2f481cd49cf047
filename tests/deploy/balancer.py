"""Real nginx with the shipped configuration, and a stand-in for the cluster's DNS."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

from tests.deploy.support import DEPLOY, daemon, free_port, listens, replaced


class HeadlessService(socketserver.BaseRequestHandler):
    """Answers any DNS question with an A record for each of its server's `hosts`."""

    def handle(self):
        query, connection = self.request
        hosts = list(self.server.hosts)
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(hosts), 0, 0)
        # The question's name, type A, class IN, a second to live, and four bytes.
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 1, 4)
        answers = b"".join(record + socket.inet_aton(host) for host in hosts)
        connection.sendto(header + query[12:] + answers, self.client_address)


@contextmanager
def balancer(hosts, servers_port, folder):
    """Yields the balancer's address. The caller may change the list of hosts as it runs."""
    port = free_port()
    with socketserver.UDPServer(("127.0.0.1", 0), HeadlessService) as dns:
        dns.hosts = hosts
        threading.Thread(target=dns.serve_forever, daemon=True).start()
        local = {
            "kube-dns.kube-system.svc.cluster.local": f"127.0.0.1:{dns.server_address[1]}",
            "listen 50051": f"listen 127.0.0.1:{port}",
            ":50051": f":{servers_port}",
            "/tmp/": f"{folder}/",
        }
        configuration = folder / "nginx.conf"
        shipped = (DEPLOY / "kubernetes/base/nginx.conf").read_text()
        configuration.write_text(replaced(shipped, local))
        # Started by root, nginx would look for a group that Debian lacks. Others ignore this user.
        command = ["nginx", "-c", configuration, "-e", "stderr", "-g", "user root;"]
        try:
            with daemon(*command, ready=lambda: listens(port)):
                yield f"127.0.0.1:{port}"
        finally:
            dns.shutdown()

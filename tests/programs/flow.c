// SPDX-License-Identifier: GPL-2.0-only
/*
 * flow sink           take TCP connections, and discard what they send
 * flow ADDRESS BYTES  send that much to a sink, and wait until it has all of it
 */

#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static struct sockaddr_in address = { .sin_family = AF_INET };
static char data[65536];

static void sink(int listener)
{
	if (bind(listener, (struct sockaddr *)&address, sizeof(address)) || listen(listener, 1))
		err(1, "listen");

	for (;;) {
		int peer = accept(listener, NULL, NULL);

		while (recv(peer, data, sizeof(data), MSG_TRUNC) > 0)
			continue;
		close(peer);
	}
}

int main(int argc, char **argv)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	address.sin_port = htons(5001);
	if (argc == 2)
		sink(fd);
	if (argc != 3 || !inet_aton(argv[1], &address.sin_addr))
		errx(2, "wanted \"sink\", or an address and a size");
	if (connect(fd, (struct sockaddr *)&address, sizeof(address)))
		err(1, "connect");

	for (long left = atol(argv[2]); left > 0; left -= sizeof(data))
		if (write(fd, data, sizeof(data)) != sizeof(data))
			err(1, "write");
	shutdown(fd, SHUT_WR);
	return read(fd, data, 1) != 0;
}

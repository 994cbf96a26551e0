// SPDX-License-Identifier: GPL-2.0-only
/*
 * zerocopy ADDRESS
 *
 * Send ten datagrams there with MSG_ZEROCOPY, and print how many the kernel copied even so.
 */

#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include <linux/errqueue.h>

static int was_copied(int fd)
{
	char control[256];
	struct msghdr message = { .msg_control = control, .msg_controllen = sizeof(control) };
	const struct sock_extended_err *notice;

	if (recvmsg(fd, &message, MSG_ERRQUEUE) < 0)
		err(1, "no notice of completion");
	notice = (void *)CMSG_DATA(CMSG_FIRSTHDR(&message));
	return notice->ee_code == SO_EE_CODE_ZEROCOPY_COPIED;
}

int main(int argc, char **argv)
{
	struct sockaddr_in to = { .sin_family = AF_INET, .sin_port = htons(9) };
	int fd = socket(AF_INET, SOCK_DGRAM, 0), on = 1, copied = 0;
	static char data[1400];

	if (argc != 2 || !inet_aton(argv[1], &to.sin_addr))
		errx(2, "wanted an IPv4 address");
	if (setsockopt(fd, SOL_SOCKET, SO_ZEROCOPY, &on, sizeof(on)))
		err(1, "SO_ZEROCOPY");

	for (int i = 0; i < 10; i++) {
		if (sendto(fd, data, sizeof(data), MSG_ZEROCOPY, (void *)&to, sizeof(to)) < 0)
			err(1, "%s", argv[1]);
		usleep(20000);
		copied += was_copied(fd);
	}
	printf("%d\n", copied);
	return 0;
}

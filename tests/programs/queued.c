// SPDX-License-Identifier: GPL-2.0-only
/*
 * queued COUNT COMMAND
 *
 * Send that many datagrams over loopback, and keep them waiting in NFQUEUE 0 while the
 * shell runs COMMAND. Then accept them all, and print how many arrive. The module
 * to_queue must be loaded.
 */

#include <arpa/inet.h>
#include <err.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nfnetlink_queue.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static char data[4096];

/* Send the queue a message of one attribute. */
static void tell(int queue, int message, int attribute, const void *value, size_t size)
{
	struct {
		struct nlmsghdr header;
		struct nfgenmsg family;
		struct nlattr attribute;
		char value[8];
	} request = {
		.header.nlmsg_len = sizeof(request) - sizeof(request.value) + size,
		.header.nlmsg_type = NFNL_SUBSYS_QUEUE << 8 | message,
		.header.nlmsg_flags = NLM_F_REQUEST,
		.attribute = { .nla_len = NLA_HDRLEN + size, .nla_type = attribute },
	};

	memcpy(request.value, value, size);
	if (send(queue, &request, request.header.nlmsg_len, 0) < 0)
		err(1, "netlink");
}

static int socket_to_itself(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(5002) };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	if (bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    connect(fd, (struct sockaddr *)&address, sizeof(address)))
		err(1, "loopback");
	return fd;
}

static int drain(int fd)
{
	int count = 0;

	while (recv(fd, data, sizeof(data), MSG_DONTWAIT) > 0)
		count++;
	return count;
}

int main(int argc, char **argv)
{
	struct nfqnl_msg_config_cmd take = { .command = NFQNL_CFG_CMD_BIND };
	struct nfqnl_msg_config_params no_payload = { .copy_mode = NFQNL_COPY_META };
	struct nfqnl_msg_verdict_hdr accept_all = { .verdict = htonl(NF_ACCEPT) };
	int queue = socket(AF_NETLINK, SOCK_RAW, NETLINK_NETFILTER), udp, count;

	if (argc != 3)
		errx(2, "wanted a count and a command");
	count = atoi(argv[1]);
	udp = socket_to_itself();

	tell(queue, NFQNL_MSG_CONFIG, NFQA_CFG_CMD, &take, sizeof(take));
	tell(queue, NFQNL_MSG_CONFIG, NFQA_CFG_PARAMS, &no_payload, sizeof(no_payload));
	for (int i = 0; i < count; i++)
		if (send(udp, "?", 1, 0) != 1)
			err(1, "send");
	if (drain(queue) != count || drain(udp))
		errx(1, "the datagrams are not waiting in the queue");

	if (system(argv[2]))
		errx(1, "failed: %s", argv[2]);

	/* The queue numbers its packets from 1, and this verdict is for all up to that one. */
	accept_all.id = htonl(count);
	tell(queue, NFQNL_MSG_VERDICT_BATCH, NFQA_VERDICT_HDR, &accept_all, sizeof(accept_all));
	printf("%d\n", drain(udp));
	return 0;
}

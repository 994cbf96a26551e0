// SPDX-License-Identifier: GPL-2.0-only
/*
 * Round trips to one host. The socket is connected, so nothing goes to or comes from another.
 * The kernel notes when each answer came, so nothing has to wake for it.
 */

#include <errno.h>
#include <netdb.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include "cmd/compare/live.h"
#include "util/output.h"

#define GREETINGS 3
#define GREETING_SECONDS 1

/* An echo message. ICMP and ICMPv6 have the same layout, and the size is ping(8)'s default. */
struct echo {
	uint8_t type, code;
	uint16_t checksum, id, sequence;
	uint8_t padding[56];
};

static double seconds(const struct timeval *time)
{
	return time->tv_sec + time->tv_usec / 1e6;
}

/* A request that cannot be sent is lost like any other. */
void ping_send(struct pinger *pinger, struct slice slice)
{
	struct echo echo = { pinger->ipv6 ? ICMP6_ECHO_REQUEST : ICMP_ECHO, .id = htons(getpid()),
			     .sequence = htons(pinger->count) };
	uint32_t sum = (echo.type << 8) + ntohs(echo.id) + ntohs(echo.sequence);
	struct timeval now;

	/* For IPv6 the kernel replaces this checksum. */
	sum = (sum & 0xffff) + (sum >> 16);
	echo.checksum = htons(~(sum + (sum >> 16)));
	pinger->probes = make_room(pinger->probes, pinger->count, sizeof(*pinger->probes));
	gettimeofday(&now, NULL);
	send(pinger->fd, &echo, sizeof(echo), 0);
	pinger->probes[pinger->count++] = (struct probe){ seconds(&now), UNKNOWN, slice };
}

static void note_answer(struct pinger *pinger, const struct echo *echo, struct msghdr *message)
{
	/* The sequence number wraps, and means the latest request that had it. */
	uint16_t age = pinger->count - 1 - ntohs(echo->sequence);
	const struct cmsghdr *stamp = CMSG_FIRSTHDR(message);
	struct probe *probe;
	struct timeval came;

	if (echo->type != (pinger->ipv6 ? ICMP6_ECHO_REPLY : ICMP_ECHOREPLY) ||
	    echo->id != htons(getpid()) || age >= pinger->count || !stamp)
		return;
	probe = &pinger->probes[pinger->count - 1 - age];
	memcpy(&came, CMSG_DATA(stamp), sizeof(came));
	if (!is_known(probe->ms) && seconds(&came) >= probe->sent)
		probe->ms = (seconds(&came) - probe->sent) * 1e3;
}

void ping_collect(struct pinger *pinger)
{
	for (;;) {
		unsigned char packet[256] = { 0 };
		struct cmsghdr control[8];
		struct iovec vector = { packet, sizeof(packet) };
		struct msghdr message = { .msg_iov = &vector,
					  .msg_iovlen = 1,
					  .msg_control = control,
					  .msg_controllen = sizeof(control) };
		ssize_t len = recvmsg(pinger->fd, &message, 0);
		size_t header = pinger->ipv6 ? 0 : 4 * (packet[0] & 0xf);
		struct echo echo;

		if (len < 0)
			return;
		memcpy(&echo, packet + header, sizeof(echo));
		if ((size_t)len >= header + offsetof(struct echo, padding))
			note_answer(pinger, &echo, &message);
	}
}

static bool answers(struct pinger *pinger)
{
	struct pollfd readable = { pinger->fd, POLLIN };

	for (int i = 0; i < GREETINGS; i++) {
		double left, deadline = time_now() + GREETING_SECONDS;

		ping_send(pinger, UNCOUNTED);
		while ((left = deadline - time_now()) > 0) {
			poll(&readable, 1, left * 1e3 + 1);
			ping_collect(pinger);
			if (is_known(pinger->probes[pinger->count - 1].ms))
				return true;
		}
	}
	return false;
}

/* Returns NULL if @address answers, or else what went wrong. */
static const char *try_address(struct pinger *pinger, const struct addrinfo *address)
{
	const char *problem = "it does not answer";
	int on = 1;

	pinger->ipv6 = address->ai_family == AF_INET6;
	pinger->fd = socket(address->ai_family, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK,
			    pinger->ipv6 ? IPPROTO_ICMPV6 : IPPROTO_ICMP);
	if (pinger->fd < 0)
		return strerror(errno);
	if (setsockopt(pinger->fd, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof(on)) ||
	    connect(pinger->fd, address->ai_addr, address->ai_addrlen))
		problem = strerror(errno);
	else if (answers(pinger))
		return NULL;
	close(pinger->fd);
	return problem;
}

int ping_open(struct pinger *pinger, const char *host)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_DGRAM };
	struct addrinfo *found;
	int err = getaddrinfo(host, NULL, &hints, &found);
	const char *problem = gai_strerror(err);

	if (!err) {
		for (const struct addrinfo *next = found; next && problem; next = next->ai_next)
			problem = try_address(pinger, next);
		freeaddrinfo(found);
	}
	if (!problem)
		return EXIT_OK;
	return fail(EXIT_INPUT, "--ping: cannot ping '%.60s': %s", host, problem);
}

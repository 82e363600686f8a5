// The floor of the boot benchmark: a program that does nothing but give the first example's answer.
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

int main(void) {
	const char *answer = "HTTP/1.0 200 OK\r\n\r\n"
		"{\"summary\":\"The harbour bridge will close for repairs in March.\",\"word_count\":9,\"compression_ratio\":1}";
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(8080)};
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 8))
		return 1;
	write(2, "listening\n", 10);
	for (;;) {
		char request[4096];
		int client = accept(listener, 0, 0);
		read(client, request, sizeof request);
		write(client, answer, strlen(answer));
		close(client);
	}
}

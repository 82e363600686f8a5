package word

import "encoding/binary"

// A chunk is eight bytes of text read as one number, so that one operation tests them all.
// The result of a test is also a chunk, in which the high bit of each byte says whether that byte passed.
type chunk = uint64

const (
	chunkBytes = 8
	eachByte   = 0x0101010101010101 // Multiplying by this repeats a byte through a chunk.
	highBits   = 0x80 * eachByte    // This is the result of a test that every byte passed.
)

// firstChunk returns the first eight bytes of s, the first in the lowest place.
func firstChunk(s string) chunk { return binary.LittleEndian.Uint64([]byte(s[:chunkBytes])) }

// asciiAtLeast tests for the ASCII bytes that are greater than or equal to least. Each byte's high bit is set
// before least is subtracted, and survives only if the byte was large enough.
func asciiAtLeast(c chunk, least byte) chunk {
	largeEnough := (c | highBits) - chunk(least)*eachByte
	isASCII := ^c
	return largeEnough & isASCII & highBits
}

// continuationBytes tests for the bytes 10xxxxxx, which are the later bytes of a UTF-8 character.
func continuationBytes(c chunk) chunk {
	secondBits := c << 1
	return c &^ secondBits & highBits
}

package word

import "encoding/binary"

// These read eight bytes of text as one number. A set of its bytes is a mask of their high bits.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func load(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// atLeast returns the bytes of w that are ASCII and least or more.
func atLeast(w uint64, least byte) uint64 {
	return (w | highBits - uint64(least)*eachByte) &^ w & highBits
}

package capacity

import "testing"

func TestFiguresAgreeAtEverySize(t *testing.T) {
	previous := For(MinMemoryMiB)
	for memory := MinMemoryMiB; memory <= 1<<16; memory++ {
		f := For(memory)
		inGuest := ForHeap(f.HeapMiB)
		inGuest.HostMiB = f.HostMiB // The guest has no use for it.
		switch {
		case inGuest != f:
			t.Fatalf("at %d MiB the host has %+v, and the guest %+v", memory, f, inGuest)
		case f.Proxied != f.LargeBytes/MaxBodyBytes+f.LargeQueue || f.Proxied > f.Connections/2:
			t.Fatalf("at %d MiB the host passes on %d requests to a guest with %+v", memory, f.Proxied, f)
		case f.LargeBytes < MaxBodyBytes || f.HeapMiB >= memory || f.HostMiB <= memory:
			t.Fatalf("at %d MiB: %+v", memory, f)
		case memory >= 128 && f.OrdinaryBytes+f.LargeBytes+f.AnswerBytes > f.HeapMiB<<20:
			t.Fatalf("at %d MiB the pools are larger than the heap: %+v", memory, f)
		case f.Connections < previous.Connections || f.HeapMiB < previous.HeapMiB:
			t.Fatalf("%d MiB gives less than one MiB less does", memory)
		}
		previous = f
	}
}

func TestMeasuredSizes(t *testing.T) {
	for memory, want := range map[int][2]int{96: {8, 96}, 128: {20, 96}, 256: {84, 192}, 512: {212, 480}, 1024: {468, 1056}} {
		if f := For(memory); f.HeapMiB != want[0] || f.Connections != want[1] {
			t.Errorf("%d MiB gives a heap of %d and %d connections, want %v", memory, f.HeapMiB, f.Connections, want)
		}
	}
}

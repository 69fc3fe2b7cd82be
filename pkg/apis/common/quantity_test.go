package common

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

func TestBytes(t *testing.T) {
	for text, want := range map[Bytes]int64{"": 0, "1024": 1024, "2K": 2000, "1.5gi": 3 << 29, ".5MI": 1 << 19, "3g": 3e9, "1e9": 1e9, "1e+09": 1e9, "0.1Ki": 103} {
		if got, err := text.Quantity(); err != nil || got.Value() != want {
			t.Errorf("%q gave %v, %v; want %d", text, &got, err, want)
		}
	}
	for _, text := range []Bytes{"512m", "1GB", "-1", "1e99", "1e999999999", "1e3Gi", "1,5Gi", "99999999Pi"} {
		if got, err := text.Quantity(); err == nil {
			t.Errorf("%q gave %v", text, &got)
		}
	}
}

func TestTooManyCores(t *testing.T) {
	for _, text := range []CPU{"1000001", "1e+30", CPU(strings.Repeat("9", 30))} {
		if got, err := text.Quantity(); err == nil {
			t.Errorf("%q gave %v", text, &got)
		}
	}
}

func TestWhatKubernetesReadsAsWellMeansTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`[0-9]{1,4}(\.[0-9]{1,3})?`).Draw(t, "number")
		size := number + rapid.SampledFrom([]string{"", "k", "M", "G", "T", "Ki", "Mi", "Gi", "Ti", "e3"}).Draw(t, "unit")
		cores := number + rapid.SampledFrom([]string{"", "m"}).Draw(t, "milli")
		wantSize, wantCores := resource.MustParse(size), resource.MustParse(cores)
		for _, typed := range []func(string) string{strings.Clone, strings.ToUpper} {
			if got, err := Bytes(typed(size)).Quantity(); err != nil || got.Value() != wantSize.Value() {
				t.Fatalf("%s gave %v, %v", typed(size), &got, err)
			}
			if got, err := CPU(typed(cores)).Quantity(); err != nil || got.MilliValue() != wantCores.MilliValue() {
				t.Fatalf("%s gave %v, %v", typed(cores), &got, err)
			}
		}
	})
}

package check_test

import "testing"

func TestAnEFAInterfaceNeedsATypeWithOne(t *testing.T) {
	cases{
		"c5n":               {machine("c5n.18xlarge", "networkInterfaceType: efa"), ""},
		"m5":                {m5("networkInterfaceType: efa"), "error networkInterfaceType"},
		"a plain interface": {m5("networkInterfaceType: interface"), ""},
	}.run(t, "efa-unsupported")
}

func TestAPoolsTypesShareTheirArchitectureAndAccelerators(t *testing.T) {
	cases{
		"alike":          {mixed("", "m5.large", "c5.xlarge"), ""},
		"Graviton":       {mixed("", "m5.large", "m6g.large"), "warning instanceType"},
		"one GPU each":   {mixed("", "g4dn.xlarge", "g5.xlarge"), ""},
		"one and four":   {mixed("", "g5.xlarge", "g5.12xlarge"), "warning instanceType"},
		"NVIDIA and AMD": {mixed("", "g4dn.xlarge", "g4ad.xlarge"), "warning instanceType"},
	}.run(t, "pool-mixed-hardware")
}

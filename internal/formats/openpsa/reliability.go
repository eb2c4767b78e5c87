package openpsa

import "math"

// Each function here is the probability that a component is unavailable at time t. It fails at
// rate lambda and is repaired at rate mu.

// failure is 1 - exp(-hazard), without the loss of digits for a small hazard.
func failure(hazard float64) float64 { return -math.Expm1(-hazard) }

func weibull(scale, shape, shift, t float64) float64 {
	if scale == 0 || shape == 0 {
		return math.NaN()
	}
	return failure(math.Pow(max(t-shift, 0)/scale, shape))
}

// repairable starts out failed with probability gamma, and tends to lambda/(lambda+mu).
func repairable(gamma, lambda, mu, t float64) float64 {
	rate := lambda + mu
	switch {
	case gamma > 1:
		return math.NaN()
	case rate == 0:
		return gamma
	}
	return gamma*math.Exp(-rate*t) + lambda/rate*failure(rate*t)
}

// lastTest returns how long before t the last test was, and how many whole intervals lie between
// the first test and that one. A test at t itself has not yet had its effect.
func lastTest(interval, first, t float64) (elapsed, intervals float64) {
	intervals = math.Ceil((t-first)/interval) - 1
	return t - first - intervals*interval, intervals
}

// testedAndReplaced is as good as new after each test.
func testedAndReplaced(lambda, interval, first, t float64) float64 {
	if t > first {
		t, _ = lastTest(interval, first, t)
	}
	return failure(lambda * t)
}

// testedAndRepaired stays failed until a test starts its repair.
func testedAndRepaired(lambda, mu, interval, first, t float64) float64 {
	if t <= first {
		return failure(lambda * t)
	}
	// A component that is unavailable at a test with probability u is so, s later, with probability
	// failure(lambda*s) + u*excess(s). Over whole intervals, that sums as a geometric series.
	excess := func(s float64) float64 {
		mendedAndWorking := mu * s * math.Exp(-lambda*s)
		if gap := math.Abs(mu - lambda); gap != 0 {
			mendedAndWorking = mu / gap * math.Exp(-min(lambda, mu)*s) * failure(gap*s)
		}
		return math.Exp(-lambda*s) - mendedAndWorking
	}
	elapsed, intervals := lastTest(interval, first, t)
	u := failure(lambda * first)
	if ratio := excess(interval); ratio != 1 {
		decay := math.Pow(ratio, intervals)
		u = u*decay + failure(lambda*interval)*(1-decay)/(1-ratio)
	}
	return failure(lambda*elapsed) + u*excess(elapsed)
}

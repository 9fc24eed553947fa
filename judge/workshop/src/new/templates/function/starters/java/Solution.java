class Solution {
    /** Returns the sum of the numbers. */
    static long total(int[] numbers) {
        throw new UnsupportedOperationException("not written yet");
    }
}

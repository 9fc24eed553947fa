# The usual ways of a Perl program. The argument chooses one.

use strict;
use File::Temp qw(tempfile);
use List::Util qw(sum);
use Math::BigInt;
use POSIX qw(floor);

sub descend {
    my ($depth) = @_;
    return $depth ? descend($depth - 1) + $depth : 0;
}

my %modes = (
    lines       => sub { print sum(<>), "\n" },
    slurp       => sub { local $/; print <STDIN> },
    "dev-stdin" => sub { open my $file, "<", "/dev/stdin" or die; print sum(<$file>), "\n" },
    exit        => sub { print STDERR "$_\n" for 1 .. 20_000; print "$_\n" for 1 .. 200_000; exit },
    recursion   => sub { print descend(200_000), "\n" },
    scratch     => sub {
        my ($file) = tempfile(UNLINK => 1);
        print $file "1 2";
        seek $file, 0, 0;
        print <$file>;
    },
    library => sub { print Math::BigInt->new(2)**80, " ", floor(-0.5), "\n" },
);
$modes{ shift @ARGV }->();

% Calls a Cody function on the digit rows of standard input, and prints its vector.
% Only builtin() is called, since the function may have the name of any other.
text = builtin("fread", 0, [1, 2^20], "char");
map = builtin("reshape", text(text >= 48) - 48, [], builtin("sum", text == 10))';

% What the function prints goes nowhere: the real output is kept aside meanwhile.
kept = builtin("fopen", "/dev/null", "w");
builtin("dup2", 1, kept);
builtin("dup2", builtin("fopen", "/dev/null", "w"), 1);

moves = FUNCTION(map);

if !builtin("isnumeric", moves) && !builtin("islogical", moves) && !builtin("isempty", moves)
  builtin("fprintf", kept, "[a_%s_instead_of_numbers]\n", builtin("class", moves));
elseif builtin("isempty", moves)
  builtin("fprintf", kept, "[]\n");
else
  builtin("fprintf", kept, "[%s]\n", builtin("sprintf", "%.17g ", moves)(1:end-1));
end
builtin("fclose", kept);

% The usual ways of an Octave script. The argument chooses one.
1;

function total = descend(depth)
  if depth == 0
    total = 0;
  else
    total = descend(depth - 1) + depth;
  end
end

switch argv(){end}
  case "fscanf"
    printf("%d\n", sum(fscanf(stdin, "%d")));
  case "lines"
    count = input("");
    disp(count + str2double(fgetl(stdin)));
  case "dev-stdin"
    total = sum(dlmread("/dev/stdin"))
  case "exit"
    fprintf(stderr, "%d\n", 1:20000);
    printf("%d\n", 1:200000);
    exit(0);
  case "recursion"
    disp(descend(250));
  case "scratch"
    name = tempname();
    numbers = magic(4);
    save(name, "numbers");
    disp(load(name).numbers);
    delete(name);
    file = tmpfile();
    fputs(file, "1 2");
    frewind(file);
    disp(fscanf(file, "%d")');
  case "library"
    table = containers.Map({"a"}, {isprime(10007)});
    disp(table("a") + round(det(inv(magic(3)) * 360)) + real(fft([1 2 3 4])));
    disp(strjoin(regexp("a b", '\w', "match"), ","));
  otherwise
    exit(2);
end

{ The usual ways of a Pascal program. The argument chooses one. }
program ordinary;
{$mode objfpc}{$H+}

uses classes, math, sysutils;

var
  buffer: array[1..65536] of byte;
  own: text;
  words: TStringList;

function sum(var source: text): int64;
var
  number: longint;
begin
  result := 0;
  while not seekeof(source) do
  begin
    read(source, number);
    result += number
  end
end;

procedure manyLines(var target: text);
var
  number: longint;
begin
  for number := 1 to 200000 do writeln(target, number)
end;

function descend(depth: longint): int64;
begin
  if depth = 0 then result := 0 else result := descend(depth - 1) + depth
end;

begin
  case paramstr(1) of
    'read': writeln(sum(input));
    'buffered':
      begin
        settextbuf(input, buffer);
        writeln(sum(input))
      end;
    'empty-name':
      begin
        assign(input, '');
        reset(input);
        assign(output, '');
        rewrite(output);
        writeln(sum(input));
        close(output)
      end;
    'exit':
      begin
        manyLines(stderr);
        manyLines(output);
        halt(0)
      end;
    'caught':
      try
        writeln(1 div (paramcount - 1))
      except
        writeln('caught')
      end;
    'recursion': writeln(descend(100000));
    'scratch':
      begin
        assign(own, 'own.txt');
        rewrite(own);
        manyLines(own);
        reset(own);
        writeln(sum(own))
      end;
    'library':
      begin
        words := TStringList.Create;
        words.CommaText := 'b,a';
        words.Sort;
        writeln(words.CommaText, power(2, 0.5):6:3, now > 0)
      end
  else
    halt(2)
  end
end.

import pytest

from vsmeval.files import Source


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("cat dog 5\ncat car 7\n", None),
        ("cat\tdog\tN\tpet\t5\ncat\tcar\tN\tthing\t7\n", None),
        (":)\t:(\t1\ncat\tcar\t7\n", None),
        ("word,associate,category,score\ncat,dog,pet,5\ncat,car,thing,7\n", None),
        ("word1,word2,a,b,mean\ncat,dog,4,6,5\ncat,car,6,8,7\n", None),
        ("word,synonym,score\ncat,dog,5\ncat,car,7\n", None),
        ("cat dog\ncar sky\n", None),
        (": s\nman king woman queen\n", "analogy"),
        ("man,king,woman,queen\n", "analogy"),
        ("target,word3,word2,word1,id\nqueen,woman,king,man,0\n", "analogy"),
        ("question,a,b,c,answer\nbig,red,large,wet,b\n", "choice"),
        ("word1,word2,word3,word4,rating\nold,man,red,car,1\n", "composition"),
        ("phrase1,phrase2,rating\nold man,red car,1\n", "composition"),
        ("word,category,frequency\ncat,pet,9\ncar,thing,5\n", "categorisation"),
    ],
)
def test_at_most_one_task_claims_a_file(tasks, tmp_path, text, task):
    (tmp_path / "mine.txt").write_text(text)
    claims = [
        t.name for t in tasks.values() if t.recognises and t.recognises([Source(tmp_path / "mine.txt")])
    ]
    assert claims == ([task] if task else [])
